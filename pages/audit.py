from fakecoin.ui.frame import page

with page("Audit"):
    pass
