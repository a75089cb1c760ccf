"""The rules of Qwirkle and Qwirkle Cubes: no pictures, no files, no clock."""
