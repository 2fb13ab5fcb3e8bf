# faro_make_portable(PROGRAM): after each link, copies the shared libraries that the program needs, but for
# glibc's, into faro-libraries/ beside it. The program looks there first.
function(faro_make_portable program)
  # Unlike RUNPATH, RPATH also holds for the libraries' own dependencies.
  target_link_options(${program} PRIVATE LINKER:--disable-new-dtags LINKER:--as-needed)
  set_target_properties(${program} PROPERTIES INSTALL_RPATH "$ORIGIN/faro-libraries" BUILD_WITH_INSTALL_RPATH ON)
  add_custom_command(TARGET ${program} POST_BUILD VERBATIM
                     COMMAND "${CMAKE_COMMAND}" "-DPORTABLE_PROGRAM=$<TARGET_FILE:${program}>"
                             -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  cmake_minimum_required(VERSION 3.25)
  cmake_path(REPLACE_FILENAME PORTABLE_PROGRAM faro-libraries OUTPUT_VARIABLE folder)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${PORTABLE_PROGRAM}" RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|pthread|rt|resolv)\\.so")
  file(MAKE_DIRECTORY "${folder}")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(COPY_FILE "${library}" "${folder}/${name}" ONLY_IF_DIFFERENT)
  endforeach()
endif()
