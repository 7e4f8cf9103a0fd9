# find_package(Misfire) gives a project this call. docs/test-suites.md describes it.
#
#   misfire_diagnose_tests([GTEST <target>...] [ALLOW <file>] [EXCLUDE <regex>] [OPTIONS <option of diagnose>...])
if(CMAKE_VERSION VERSION_LESS 3.19)
  set(Misfire_FOUND FALSE)
  set(Misfire_NOT_FOUND_MESSAGE "Misfire needs CMake 3.19 or later")
  return()
endif()
cmake_policy(VERSION 3.19...4.0)
# The wheel's bin/misfire is a Python script, which is slower to start, and which a test's PYTHONHOME would break.
get_filename_component(misfire_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
file(GLOB misfire_in_wheel "${misfire_prefix}/lib*/python3*/*-packages/cuda_misfire/bin")
find_program(MISFIRE_PROGRAM misfire HINTS ${misfire_in_wheel} "${misfire_prefix}/bin" REQUIRED)

function(misfire_diagnose_tests)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "ALLOW;EXCLUDE" "GTEST;OPTIONS")
  if(DEFINED given_UNPARSED_ARGUMENTS OR DEFINED given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "misfire_diagnose_tests takes GTEST, ALLOW, EXCLUDE and OPTIONS, each with a value; "
                        "it was given: ${ARGV}")
  endif()
  get_property(was_called DIRECTORY "${PROJECT_SOURCE_DIR}" PROPERTY MISFIRE_TEST_SCRIPT SET)
  if(was_called)
    message(FATAL_ERROR "Call misfire_diagnose_tests once in a project: it applies to each of its tests")
  endif()

  set(command "${MISFIRE_PROGRAM}" diagnose --as-test ${given_OPTIONS})
  if(NOT "${given_OPTIONS}" MATCHES "--error-exitcode")
    list(APPEND command --error-exitcode 1)
  endif()
  if(DEFINED given_ALLOW)
    get_filename_component(allow "${given_ALLOW}" ABSOLUTE)
    if(NOT EXISTS "${allow}")
      message(FATAL_ERROR "misfire_diagnose_tests: ALLOW names ${allow}, which does not exist")
    endif()
    list(APPEND command --allow "${allow}")
  endif()
  misfire_write_script("${PROJECT_BINARY_DIR}/misfire_tests.cmake" "${command}" "${given_EXCLUDE}")
  set_property(DIRECTORY "${PROJECT_SOURCE_DIR}" PROPERTY MISFIRE_TEST_SCRIPT "${PROJECT_BINARY_DIR}/misfire_tests.cmake")

  get_property(was_called_by_another GLOBAL PROPERTY MISFIRE_GTEST_TARGETS SET)
  get_property(targets GLOBAL PROPERTY MISFIRE_GTEST_TARGETS)
  list(APPEND targets ${given_GTEST})
  set_property(GLOBAL PROPERTY MISFIRE_GTEST_TARGETS "${targets}")
  if(NOT was_called_by_another) # By then, all the targets and folders are known.
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL misfire_finish)
  endif()
endfunction()

function(misfire_write_script file command exclude)
  file(WRITE "${file}"
       "set(misfire_command [==[${command}]==])\n"
       "set(misfire_exclude [==[${exclude}]==])\n"
       "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/watch_tests.cmake]==])\n")
endfunction()

# Where only a dependency has made the call, the tests of the projects around it run as they are.
function(misfire_finish)
  misfire_link_listeners()
  misfire_write_script("${CMAKE_BINARY_DIR}/misfire_unwatched_tests.cmake" "" "")
  misfire_watch_folder("${CMAKE_SOURCE_DIR}" "${CMAKE_BINARY_DIR}/misfire_unwatched_tests.cmake")
endfunction()

function(misfire_link_listeners)
  get_property(targets GLOBAL PROPERTY MISFIRE_GTEST_TARGETS)
  foreach(target IN LISTS targets)
    if(NOT TARGET "${target}")
      message(FATAL_ERROR "misfire_diagnose_tests: GTEST names ${target}, which is no target")
    endif()
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/gtest_listener.cpp")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${CMAKE_DL_LIBS})
  endforeach()
endfunction()

# CTest may be started in any folder, and must read our script before those of gtest_discover_tests.
function(misfire_watch_folder folder script)
  get_property(own_script DIRECTORY "${folder}" PROPERTY MISFIRE_TEST_SCRIPT)
  if(own_script)
    set(script "${own_script}")
  endif()
  get_property(scripts DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES)
  set_property(DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES "${script}" ${scripts})
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    misfire_watch_folder("${child}" "${script}")
  endforeach()
endfunction()
