AC_INIT([gamehost], [1.0.0])
AC_CONFIG_SRCDIR([src/gamehost.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
# Plugins and tests are found by wildcard, which takes GNU make.
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC

AC_MSG_CHECKING([for glibc 2.34 or later])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <limits.h>
#if !defined __GLIBC__ || (__GLIBC__ == 2 && __GLIBC_MINOR__ < 34)
#error
#endif]])], [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([gamehost needs glibc 2.34 or later, and $CC uses an older or another C library,
such as musl. It calls functions that only glibc has, and pins other programs by replacing some.])])

AC_PROG_LN_S
AC_PROG_RANLIB
AC_PROG_SED
AM_PROG_AR
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_SEARCH_LIBS([dlopen], [dl], [], [AC_MSG_ERROR([dlopen is needed to load games])])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AC_SUBST([have_check])

AC_ARG_WITH([curses],
  [AS_HELP_STRING([--without-curses], [build without the full screen])
AS_HELP_STRING([--with-curses=shared], [link ncursesw dynamically, as a distribution would])],
  [], [with_curses=check])
have_curses=no
AS_IF([test "$with_curses" != no],
  [PKG_CHECK_MODULES([CURSES], [ncursesw], [have_curses=yes],
    [AS_IF([test "$with_curses" != check], [AC_MSG_ERROR([--with-curses needs ncursesw])])])])
AS_IF([test "$have_curses" = yes], [AC_DEFINE([HAVE_CURSES], [1], [Build the full screen.])])
AM_CONDITIONAL([HAVE_CURSES], [test "$have_curses" = yes])

# Loading the shared libraries would add a quarter to every start, also in line mode.
AS_IF([test "$have_curses" = yes],
  [other_libs=$LIBS
   LIBS="-Wl,-Bstatic $CURSES_LIBS -Wl,-Bdynamic $other_libs"
   AC_MSG_CHECKING([how to link ncursesw])
   curses_link=shared
   AS_IF([test "$with_curses" != shared],
     [AC_LINK_IFELSE([AC_LANG_CALL([], [newterm])], [curses_link=static])])
   AC_MSG_RESULT([$curses_link])
   AS_IF([test "$curses_link" = shared], [LIBS="$CURSES_LIBS $other_libs"])])
AC_SUBST([have_curses])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])], [], [enable_sanitizers=no])
AS_IF([test "$enable_sanitizers" = yes],
  [SANITIZE="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZE])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([full screen: $have_curses; Check, for make check: $have_check])
