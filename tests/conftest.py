import os
from importlib.util import find_spec

# No test may reach a real account or provider, whatever the developer's shell holds.
for name in list(os.environ):
    if name.startswith(("AWS_", "STEPWELL_")) and name != "AWS_CA_BUNDLE":
        del os.environ[name]
os.environ |= {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "HF_HUB_DISABLE_TELEMETRY": "1",
}

pytest_plugins = [
    name
    for name in ["tests.support.cloud", "tests.support.provider", "tests.support.stack"]
    if find_spec(name)
]
