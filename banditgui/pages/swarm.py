from banditgui.pages.details import DetailsPage

SwarmPage = DetailsPage
