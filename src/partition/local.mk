noinst_LIBRARIES += libpartition.a
libpartition_a_SOURCES = \
	src/partition/curve.c src/partition/curve.h \
	src/partition/partition.c src/partition/partition.h \
	src/partition/tally.c src/partition/tally.h
