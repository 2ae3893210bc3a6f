from stepwell.wiring.evaluate import build

handler = build()
