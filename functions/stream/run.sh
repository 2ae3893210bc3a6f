#!/bin/sh
# Lambda Web Adapter runs this in place of the Python runtime, which would put the layers on the path.
export PYTHONPATH="/opt/python${PYTHONPATH:+:$PYTHONPATH}"
exec python3 -m uvicorn --factory stepwell.api.app:create_app \
    --host 127.0.0.1 --port "$AWS_LWA_PORT" --no-access-log
