AC_INIT([gamehost], [1.2.0])
AC_CONFIG_SRCDIR([src/gamehost.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
# Plugins and tests are found by wildcard, which takes GNU make.
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
# Only a game in C++ that is added to plugins/ needs this one.
AC_PROG_CXX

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

# OPTIONAL_LIBRARY(NAME, PKG-CONFIG MODULE, HEADER, FUNCTION, WHAT NEEDS IT)
# Adds --without-NAME, and sets have_NAME, HAVE_NAME, NAME_CFLAGS and NAME_LIBS.
m4_define([OPTIONAL_LIBRARY], [m4_pushdef([NAME], m4_toupper([$1]))
AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [build without $5])], [], [with_$1=check])
have_$1=no
AS_IF([test "$with_$1" != no],
  [PKG_CHECK_MODULES(NAME, [$2], [], [NAME[]_LIBS=-l[]m4_bpatsubst([$2], [^lib])])
   other_cppflags=$CPPFLAGS other_libs=$LIBS
   CPPFLAGS="$[]NAME[]_CFLAGS $CPPFLAGS" LIBS="$[]NAME[]_LIBS $LIBS"
   AC_CHECK_HEADER([$3], [AC_CHECK_FUNC([$4], [have_$1=yes])])
   CPPFLAGS=$other_cppflags LIBS=$other_libs])
AS_CASE([$have_$1,$with_$1],
  [yes,*], [AC_DEFINE([HAVE_]NAME, [1], [Build $5.])],
  [no,no|no,check], [NAME[]_LIBS= left_out="$left_out${left_out:+; }$5 ($2)"],
  [AC_MSG_ERROR([--with-$1 needs $2])])
AM_CONDITIONAL([HAVE_]NAME, [test "$have_$1" = yes])
AC_SUBST([have_$1])
m4_popdef([NAME])])

# HOST_LIBRARY(the same arguments)
# One that the host itself links. That is done statically where it can be, since loading shared
# libraries would add a quarter to every start. --with-NAME=shared is for distributions.
m4_define([HOST_LIBRARY], [OPTIONAL_LIBRARY($@)
AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1=shared], [link $2 dynamically])])
AS_IF([test "$have_$1" = yes],
  [other_libs=$LIBS own_libs=$[]m4_toupper([$1])_LIBS linkage=shared
   LIBS="-Wl,-Bstatic $own_libs -Wl,-Bdynamic $other_libs"
   AC_MSG_CHECKING([how to link $2])
   AS_IF([test "$with_$1" != shared], [AC_LINK_IFELSE([AC_LANG_CALL([], [$4])], [linkage=static])])
   AC_MSG_RESULT([$linkage])
   AS_IF([test "$linkage" = shared], [LIBS="$own_libs $other_libs"])])])

left_out=
HOST_LIBRARY([curses], [ncursesw], [curses.h], [newterm], [the full screen])
HOST_LIBRARY([vterm], [vterm], [vterm.h], [vterm_new], [transcripts of screens])
OPTIONAL_LIBRARY([archive], [libarchive], [archive.h], [archive_read_new], [archives of submissions])
OPTIONAL_LIBRARY([csv], [libcsv], [csv.h], [csv_parse], [rosters])

# No longer used, but a build script may still give it.
AC_ARG_WITH([inih], [AS_HELP_STRING([--without-inih], [has no effect])])

AC_ARG_WITH([jdk],
  [AS_HELP_STRING([--with-jdk=DIR], [pin Java with the headers of this JDK, and not of javac's])
AS_HELP_STRING([--without-jdk], [build without what pins Java])], [], [with_jdk=check])
AC_MSG_CHECKING([for a JDK])
AS_CASE([$with_jdk], [check|yes],
  [jdk=$(readlink -f "$(command -v javac)" | $SED 's,/bin/javac$,,')], [jdk=$with_jdk])
AS_IF([test -f "$jdk/include/jvmti.h"],
  [AC_MSG_RESULT([$jdk])
   have_jdk=1 JDK_CPPFLAGS="-isystem '$jdk/include' -isystem '$jdk/include/linux'"],
  [AC_MSG_RESULT([no])
   AS_CASE([$with_jdk], [check|no], [], [AC_MSG_ERROR([--with-jdk found no include/jvmti.h])])
   have_jdk=0 left_out="$left_out${left_out:+; }pinning of Java (a JDK)"])
AC_DEFINE_UNQUOTED([HAVE_JDK], [$have_jdk], [1 if Java can be pinned, or else 0.])
AM_CONDITIONAL([HAVE_JDK], [test "$have_jdk" = 1])
AC_SUBST([JDK_CPPFLAGS])

AC_CHECK_FUNC([__clock_gettime64])
AM_CONDITIONAL([HAVE_TWO_TIME_SIZES], [test "$ac_cv_func___clock_gettime64" = yes])

# Every sandboxed play starts gamehost-enter and forks it twice, which is quicker with no loader.
AC_MSG_CHECKING([how to link gamehost-enter])
other_libs=$LIBS
LIBS=-static
AC_LINK_IFELSE([AC_LANG_PROGRAM()], [STATIC_LINK=-static], [STATIC_LINK=])
LIBS=$other_libs
AC_MSG_RESULT([${STATIC_LINK:-dynamically}])
AC_SUBST([STATIC_LINK])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])], [], [enable_sanitizers=no])
AS_IF([test "$enable_sanitizers" = yes],
  [SANITIZE="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZE])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test -n "$left_out"], [AC_MSG_NOTICE([building without: $left_out])])
