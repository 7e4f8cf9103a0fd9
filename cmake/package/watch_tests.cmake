# CTest reads this before the tests of each folder, with misfire_command and misfire_exclude set for that folder. It puts
# `misfire diagnose` before the command of each test, however that was added or discovered. CMake keeps a command that a
# function replaces, here as _add_test.
if(COMMAND _add_test)
  return()
endif()
cmake_policy(VERSION 3.19...4.0)

# A memory checker would check Misfire in place of the test. CTest tells a script nothing of that, so its arguments are read.
file(STRINGS /proc/self/cmdline misfire_arguments)
string(TOLOWER "${misfire_arguments}" misfire_arguments)
if("$ENV{MISFIRE_OFF}" OR misfire_arguments MATCHES ";(-t|-d|--test-action|--dashboard)[;=]?[a-z]*mem(ory)?check(;|$)")
  return()
endif()
set(misfire_start_test "${CMAKE_CURRENT_LIST_DIR}/start_test.sh")

function(add_test name program)
  # Each word stays a variable, since a list would drop an empty one and split one that has a semicolon.
  set(words "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE 1 ${last})
    string(APPEND words " \"\${ARGV${index}}\"")
  endforeach()

  if(NOT misfire_command OR program STREQUAL "NOT_AVAILABLE" OR
     (NOT misfire_exclude STREQUAL "" AND name MATCHES "${misfire_exclude}"))
    cmake_language(EVAL CODE "_add_test(\"\${name}\" ${words})")
    return()
  endif()
  set(finder "")
  if(NOT IS_ABSOLUTE "${program}" OR NOT EXISTS "${program}")
    set(finder sh "${misfire_start_test}" "./${CTEST_CONFIGURATION_TYPE}") # A list would drop an empty word.
  endif()
  cmake_language(EVAL CODE
                 "_add_test(\"\${name}\" env \"MISFIRE_TEST=\${name}\" \${misfire_command} -- \${finder} ${words})")
  # For a test with PASS_REGULAR_EXPRESSION, whose exit code CTest ignores.
  set_tests_properties("${name}" PROPERTIES FAIL_REGULAR_EXPRESSION
                       "misfire: .*\n  (cause|reported)  ;misfire: part of the program was not watched")
endfunction()
