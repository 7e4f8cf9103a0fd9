# The misfire command, its library, and the small programs that it starts.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp) # Before 0.8 the target had no namespace.
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

set(CMAKE_CXX_STANDARD 20)
# The harness mostly waits for other programs, so a quick build is worth more than -O3.
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
# Designated initialisers leave members to their defaults on purpose.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wconversion;-Wno-missing-field-initializers>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)

# Each folder is compiled as one unit, which saves time: its files instantiate the same templates.
# -DCMAKE_UNITY_BUILD=OFF compiles file by file.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
function(misfire_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${folder}")
  endforeach()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(cli|programs|tests)/[^/]*$")
add_library(misfire-core STATIC ${sources})
misfire_compile_by_folder(misfire-core)
target_include_directories(misfire-core PUBLIC .)
target_link_libraries(misfire-core PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
                                          yaml-cpp::yaml-cpp)
# Not nlohmann/json.hpp: what it instantiates is compiled again in every unit, and only half of them write JSON.
target_precompile_headers(misfire-core PRIVATE <algorithm> <chrono> <filesystem> <fmt/format.h> <functional> <map>
                                               <optional> <set> <vector>)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(misfire ${commands})
misfire_compile_by_folder(misfire)
target_link_libraries(misfire PRIVATE misfire-core CLI11::CLI11)
target_precompile_headers(misfire REUSE_FROM misfire-core)
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_DEFINITIONS MISFIRE_VERSION="${PROJECT_VERSION}")
set_target_properties(misfire PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
                                         INSTALL_RPATH "$ORIGIN/../lib/misfire")
target_link_options(misfire PRIVATE LINKER:--disable-new-dtags) # So that its libraries find theirs there too.

add_executable(misfire-index programs/index.cpp)
target_link_libraries(misfire-index PRIVATE misfire-core)
target_precompile_headers(misfire-index REUSE_FROM misfire-core)

add_executable(warden programs/warden.cpp)
target_link_options(warden PRIVATE LINKER:--as-needed)
set_target_properties(warden PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${MISFIRE_LIBEXEC}"
                                        INSTALL_RPATH "$ORIGIN/../../lib/misfire")

# Room reserved for a later search path would be filled with empty entries, which mean the working directory.
set_target_properties(misfire warden PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

add_library(misfire-quarantine MODULE programs/quarantine.cpp)
target_link_options(misfire-quarantine PRIVATE LINKER:--as-needed)
set_target_properties(misfire-quarantine PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${MISFIRE_LIB}")

if(MISFIRE_CUDA)
  misfire_cuda_program(probe programs/probe.cu "${MISFIRE_LIBEXEC}/probe")
  target_compile_options(probe PRIVATE -Xcompiler=-Wall,-Wextra)
  add_dependencies(misfire warden misfire-quarantine probe)
endif()

if(MISFIRE_SANITIZE OR MISFIRE_FUZZ)
  include("${PROJECT_SOURCE_DIR}/cmake/Sanitizers.cmake")
endif()
if(MISFIRE_TESTS)
  add_subdirectory(tests)
endif()
