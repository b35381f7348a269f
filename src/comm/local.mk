noinst_LIBRARIES += libcomm.a
libcomm_a_SOURCES = \
	src/comm/comm.c src/comm/comm.h \
	src/comm/exchange.c src/comm/exchange.h \
	src/comm/gathering.c src/comm/gathering.h \
	src/comm/neighbours.c src/comm/neighbours.h \
	src/comm/order.c src/comm/order.h \
	src/comm/ring.c src/comm/ring.h \
	src/comm/rows.c src/comm/rows.h \
	src/comm/shipment.c src/comm/shipment.h \
	src/comm/split.c src/comm/split.h
