noinst_LIBRARIES += liboracle.a
liboracle_a_SOURCES = \
	src/oracle/initial.c src/oracle/initial.h \
	src/oracle/oracle.c src/oracle/oracle.h \
	src/oracle/populations.c src/oracle/populations.h \
	src/oracle/sealed.c src/oracle/sealed.h
