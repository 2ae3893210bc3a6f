from stepwell.wiring.tick import build

handler = build()
