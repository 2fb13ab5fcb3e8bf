# What Hadoop loads: faro-yarn.jar and libfaro_jni.so. The target `yarn` builds both, and needs a JDK and Maven.

option(FARO_YARN "Build, install and package the jar and the JNI library for YARN by default" OFF)
if(FARO_YARN)
  set(when ALL)
  set(need REQUIRED)
else()
  set(when "")
  set(need "")
endif()

find_program(FARO_MAVEN mvn ${need})
find_program(FARO_JAVAC javac HINTS ENV JAVA_HOME PATH_SUFFIXES bin ${need})
if(NOT FARO_MAVEN OR NOT FARO_JAVAC)
  return()
endif()
# FindJNI does not know every distribution's folders, but the compiler's own JDK has the headers.
file(REAL_PATH "${FARO_JAVAC}" javac)
cmake_path(SET jdk NORMALIZE "${javac}/../..")

file(GLOB jni_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/jni/*.cpp")
add_library(faro_jni MODULE EXCLUDE_FROM_ALL ${jni_sources})
faro_compile_options(faro_jni)
set_target_properties(faro_jni PROPERTIES CXX_VISIBILITY_PRESET hidden
                                          LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_include_directories(faro_jni SYSTEM PRIVATE "${jdk}/include" "${jdk}/include/linux")
target_link_libraries(faro_jni PRIVATE faro_yarn_relay)
target_link_options(faro_jni PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)

set(jar "${PROJECT_BINARY_DIR}/share/faro/faro-yarn.jar")
file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/src/*.java")
add_custom_command(
  OUTPUT "${jar}"
  COMMAND "${FARO_MAVEN}" -B -q -f "${CMAKE_CURRENT_LIST_DIR}/pom.xml"
          "-Dfaro.build.directory=${PROJECT_BINARY_DIR}/maven" compile jar:jar
  COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_BINARY_DIR}/maven/faro-yarn.jar" "${jar}"
  DEPENDS "${CMAKE_CURRENT_LIST_DIR}/pom.xml" ${java_sources}
  VERBATIM)
add_custom_target(yarn ${when} DEPENDS "${jar}" faro_jni)

if(FARO_YARN)
  install(FILES "${jar}" DESTINATION "${CMAKE_INSTALL_DATADIR}/faro" COMPONENT Runtime)
  # The one folder that every JVM on Linux searches.
  install(TARGETS faro_jni LIBRARY DESTINATION lib COMPONENT Runtime)
endif()
