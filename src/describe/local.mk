# The manual page and the schema are kept in docs/, so that installing runs nothing. The tests hold them to the tables.
man_MANS = docs/squall.1
pkgdata_DATA = docs/case.schema.json

tests_describe_SOURCES = src/describe/describe.h src/describe/key_table.c src/describe/main.c \
	src/describe/manual.c src/describe/schema.c

update-docs: tests/describe
	tests/describe manual >$(srcdir)/docs/squall.1
	tests/describe schema >$(srcdir)/docs/case.schema.json
	tests/describe keys >keys.md
	sed -i -e '/<!-- begin keys -->/{p;r keys.md' -e '}' -e '/<!-- begin keys -->/,/<!-- end keys -->/{/<!-- end/!d}' \
		$(srcdir)/docs/reference/case.md
	rm keys.md

.PHONY: update-docs
