"""Starts a service, in the way that suits its class."""
from ._link import serve_from_python
from ._service import Service
from ._stock_police import StockPolice
from ._stock_world import serve_stock_police


def serve(service: type[Service]) -> None:
    """Serves the orchestrator that the environment names, until it says stop."""
    if issubclass(service, StockPolice):
        serve_stock_police(service)
    else:
        serve_from_python(service)
