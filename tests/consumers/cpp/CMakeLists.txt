cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

find_package(pmucat REQUIRED)
add_executable(with_pmucat main.cpp)
target_link_libraries(with_pmucat PRIVATE pmucat::pmucat)
