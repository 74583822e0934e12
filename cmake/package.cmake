# The Debian package, which the preset "deb" makes.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Carom maintainers")
set(CPACK_PACKAGE_DESCRIPTION "An exact, parallel and repeatable engine: the command, the library and its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
# This also has dpkg run ldconfig, which is how the loader learns of the levels.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
