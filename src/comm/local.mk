noinst_LIBRARIES += libcomm.a
libcomm_a_SOURCES = \
	src/comm/comm.c src/comm/comm.h \
	src/comm/exchange.c src/comm/exchange.h \
	src/comm/io_aggregate.c src/comm/io_aggregate.h \
	src/comm/redistribute.c src/comm/redistribute.h \
	src/comm/request.c src/comm/request.h \
	src/comm/ring.c src/comm/ring.h \
	src/comm/sort.c src/comm/sort.h \
	src/comm/split.c src/comm/split.h \
	src/comm/unite.c src/comm/unite.h
