from stepwell.api.function import build

handler = build()
