from stepwell.wiring.ingest import build

handler = build()
