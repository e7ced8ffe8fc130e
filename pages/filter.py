from fakecoin.ui.filter import controls, settings, views
from fakecoin.ui.frame import add_style, page
from fakecoin.ui.linked import check_link

with page("Filter"):
    add_style(views.STYLE)
    check_link(settings.CONTROLS)
    choices = controls.choose()
    views.show_stage(choices)
    views.offer_practice(choices.detector)
    views.show_experiment(choices.detector)
