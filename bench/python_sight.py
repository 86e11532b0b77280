"""A police with one light step in Python: sight, which is the one that is called most often."""

from dragnet import Body, Frame, StockPolice, serve


class Nearsighted(StockPolice):
    def sight(self, frame: Frame, officer: Body, player: Body) -> bool:
        return abs(player.position - officer.position) < 75 and super().sight(frame, officer, player)


serve(Nearsighted)
