"""A rendered game, one photo after each move, for `qwirkle demo` and the tests."""
