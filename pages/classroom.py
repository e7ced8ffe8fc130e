from fakecoin.ui.frame import page

with page("Classroom"):
    pass
