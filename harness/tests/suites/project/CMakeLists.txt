# A team's project, with tests of every kind. test_ctest.py builds it.
cmake_minimum_required(VERSION 3.19)
project(Team LANGUAGES CXX)
enable_testing()

find_package(Misfire REQUIRED)
misfire_diagnose_tests(GTEST kernels parameters ALLOW allowed.yaml EXCLUDE "^excluded$")

add_subdirectory(tests)
