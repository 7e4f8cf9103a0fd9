#include <gtest/gtest.h>

#include "kernels.hpp"

namespace {

// allowed.yaml names each test that is called Allowed, without its parameter.
class Valued : public testing::TestWithParam<int> {};
TEST_P(Valued, Allowed) { launch(cuLaunchKernel, kernel("fill"), 0); }
TEST_P(Valued, AllowedNot) { launch(cuLaunchKernel, kernel("fill"), 0); }
INSTANTIATE_TEST_SUITE_P(Some, Valued, testing::Values(1));

template <class Type>
class Typed : public testing::Test {};
TYPED_TEST_SUITE(Typed, int, );
TYPED_TEST(Typed, Allowed) { launch(cuLaunchKernel, kernel("fill"), 0); }

}  // namespace
