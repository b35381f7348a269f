noinst_LIBRARIES += libio.a
libio_a_SOURCES = \
	src/io/cdf5.c src/io/cdf5.h \
	src/io/checksum.c src/io/checksum.h \
	src/io/csv.c src/io/csv.h \
	src/io/dataset.c src/io/dataset.h \
	src/io/folder.c src/io/folder.h \
	src/io/json.c src/io/json.h \
	src/io/ownership.c src/io/ownership.h \
	src/io/striping.c src/io/striping.h \
	src/io/surface_file.c src/io/surface_file.h
