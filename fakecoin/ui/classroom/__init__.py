"""The classroom page's three screens: the entrance, the instructor's and the student's."""
