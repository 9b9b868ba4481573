"""The numbers behind `gdtui check`: replaying a loop, and holding a log against it."""
