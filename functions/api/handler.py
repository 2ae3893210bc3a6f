from stepwell.wiring.api import build

handler = build()
