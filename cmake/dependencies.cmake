# Finding libraries, with a message that names the Debian package where one is missing.

# carom_find(NAME DEBIAN_PACKAGE [VERSION]) finds a library that has a CMake package.
macro(carom_find name debian_package)
  find_package(${name} ${ARGN} QUIET NO_MODULE)
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "Carom needs ${name}. On Debian or Ubuntu: sudo apt-get install ${debian_package}")
  endif()
endmacro()

# Gives a target a library that is used through its headers alone.
function(carom_use_header target header debian_package)
  string(MAKE_C_IDENTIFIER "CAROM_${header}" folder)
  find_path(${folder} ${header})
  if(NOT ${folder})
    message(FATAL_ERROR "Carom needs ${header}. On Debian or Ubuntu: sudo apt-get install ${debian_package}")
  endif()
  target_include_directories(${target} SYSTEM PRIVATE ${${folder}})
endfunction()

# Gives a target a C library that has no CMake package.
function(carom_use_library target name debian_package)
  carom_use_header(${target} ${name}.h ${debian_package})
  find_library(CAROM_${name}_library ${name} REQUIRED)
  target_link_libraries(${target} PRIVATE ${CAROM_${name}_library})
endfunction()
