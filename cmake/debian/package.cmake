# `cpack --config build/CPackConfig.cmake` makes a Debian package of all that is installed. Configure with
# -DBUILD_SHARED_LIBS=ON for it, or each tool has its own copy of the tables.

# The project has no mailbox, and .invalid is reserved for saying so.
set(CPACK_PACKAGE_CONTACT "The pmucat project <nobody@pmucat.invalid>" CACHE STRING "The Maintainer of the package")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "/build[^/]*/")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/finish-tree.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Libraries and tools that encode the performance events of any CPU from perf's,\nlibpfm's or Intel's spelling, and count them.")
if(CMAKE_CROSSCOMPILING)
  string(REPLACE aarch64 arm64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()

# CPack's own shlibs would offer our private libpfm.so.4 to other packages.
if(TARGET pmucat_shared)
  file(CONFIGURE OUTPUT ${staging}/shlibs CONTENT [[
libpmucat 0 pmucat (>= @PROJECT_VERSION@)
libpmucat-tables 0 pmucat (>= @PROJECT_VERSION@)
]])
  file(CONFIGURE OUTPUT ${staging}/triggers CONTENT "activate-noawait ldconfig\n")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${staging}/shlibs ${staging}/triggers)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
endif()
include(CPack)
