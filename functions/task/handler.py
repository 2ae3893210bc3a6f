from stepwell.wiring.task import build

handler = build()
