# What goes with the faro program: the hadoop front end, the man page and shell completion.

# A Hadoop home, laid out as scripts and clients expect one. It has no links, which a wheel cannot hold.
set(hadoop_home "${CMAKE_INSTALL_DATADIR}/faro/hadoop")
set(built_home "${PROJECT_BINARY_DIR}/share/faro/hadoop")
set(home_sources "${PROJECT_SOURCE_DIR}/cli/hadoop/home")
file(STRINGS cli/hadoop/programs.cpp hadoop_version REGEX "hadoop_version = ")
string(REGEX MATCH "[0-9][0-9.]+" hadoop_version "${hadoop_version}")
# A glob for a jar must not also match that of an earlier build.
file(REMOVE_RECURSE "${built_home}")

# Writes a script at `path` that runs `faro hadoop` with these first words. `bin` leads from it to faro's folder.
function(faro_write_launcher path bin words)
  configure_file("${home_sources}/launcher.in" "${path}" @ONLY)
endfunction()

faro_write_launcher("${PROJECT_BINARY_DIR}/bin/faro-hadoop" . "")
foreach(program hadoop hdfs mapred yarn)
  faro_write_launcher("${built_home}/bin/${program}" ../../../../bin " --as ${program}")
endforeach()
configure_file("${home_sources}/core-site.xml" "${built_home}/etc/hadoop/core-site.xml" COPYONLY)
file(MAKE_DIRECTORY "${built_home}/share/hadoop/tools/lib" "${built_home}/share/hadoop/mapreduce")
foreach(jar hadoop-streaming share/hadoop/tools/lib/hadoop-streaming-${hadoop_version}
            share/hadoop/mapreduce/hadoop-mapreduce-examples-${hadoop_version})
  execute_process(COMMAND "${CMAKE_COMMAND}" -E tar cf "${built_home}/${jar}.jar" --format=zip --mtime=2000-01-01
                          README.txt
                  WORKING_DIRECTORY "${home_sources}" COMMAND_ERROR_IS_FATAL ANY)
endforeach()
install(PROGRAMS "${PROJECT_BINARY_DIR}/bin/faro-hadoop" TYPE BIN COMPONENT Runtime)
# The modes are given, since those of the sources follow the umask of the checkout.
install(DIRECTORY "${built_home}/" DESTINATION "${hadoop_home}" COMPONENT Runtime PATTERN "hadoop/bin/*"
        PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# Installs what `faro WORD...` prints as `name` in `folder`.
function(faro_install_printed name folder)
  set(printed "${PROJECT_BINARY_DIR}/generated/${name}")
  list(JOIN ARGN " " words)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  install(CODE "execute_process(COMMAND ${emulator} \"$<TARGET_FILE:faro>\" ${words} OUTPUT_FILE \"${printed}\"
                                COMMAND_ERROR_IS_FATAL ANY)" COMPONENT Runtime)
  install(FILES "${printed}" DESTINATION "${folder}" COMPONENT Runtime)
endfunction()

faro_install_printed(faro.1 "${CMAKE_INSTALL_MANDIR}/man1" manual man)
faro_install_printed(faro "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" completion bash)
