# One make for the whole tree. Each part keeps its rules in a local.am beside it.

plugindir = $(pkglibdir)/plugins

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wold-style-definition -Wcast-qual -Wwrite-strings -Wformat=2 \
	-Wundef -Wvla

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -DPLUGINDIR='"$(plugindir)"' \
	-DPKGLIBDIR='"$(pkglibdir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
	-DINCLUDEDIR='"$(includedir)"'
AM_CFLAGS = -std=c11 $(WARNINGS) $(WERROR) $(SANITIZE) -fno-math-errno
ARFLAGS = cr

# As for a program, so that `make install-strip` strips it, but not executable.
INSTALL_SHARED_OBJECT = $(INSTALL_PROGRAM_ENV) $(INSTALL_PROGRAM) -m 644

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = README.md bootstrap scripts docs transcripts .clang-format .clang-tidy
PHONY =

# Parts add to these: automake allows each -local rule only once.
ALL_LOCAL =
INSTALL_LOCAL =
UNINSTALL_LOCAL =

.SECONDEXPANSION:

include src/local.am
include plugins/local.am
include tests/local.am

all-local: $(ALL_LOCAL)
install-exec-local: $(INSTALL_LOCAL)
uninstall-local: $(UNINSTALL_LOCAL)
clean-local:
	rm -rf tests/log

# Folders are distributed whole, so what was built in them has to go.
dist-hook:
	find $(distdir)/docs $(distdir)/tests -type d -exec chmod u+w {} +
	find $(distdir)/docs $(distdir)/tests \( -name '*.o' -o -name '*.so' -o -name '*.test' -o -name '*.bench' \
		-o -name '*.fuzz' -o -name '*.d' \) -delete

.PHONY: $(PHONY)
