"""Deploys template.yaml to the emulator that the environment points at."""

import io
import json
import time
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import boto3
from botocore.config import Config
from samtranslator.yaml_helper import yaml_parse

from stepwell.assets import asset
from stepwell.errors import Unavailable
from stepwell.local.plans import NAME

CONFIG = Config(read_timeout=300, retries={"total_max_attempts": 1})


def deploy(parameters: Mapping[str, str]) -> dict[str, str]:
    """Creates the stack, and returns the settings that it gives the web app."""
    s3 = boto3.client("s3", config=CONFIG)
    with suppress(s3.exceptions.BucketAlreadyOwnedByYou):
        s3.create_bucket(Bucket=NAME)
    template, files = _packaged()
    for key, content in files.items():
        s3.put_object(Bucket=NAME, Key=key, Body=content)
    _create_stack(template, {**parameters, "TableName": NAME, "ExistingBucket": NAME})
    for key in files:
        s3.delete_object(Bucket=NAME, Key=key)
    functions = boto3.client("lambda", config=CONFIG)
    stream = functions.get_function_configuration(FunctionName=f"{NAME}-stream")
    variables = stream["Environment"]["Variables"]
    return {name: value for name, value in variables.items() if name.startswith("STEPWELL_")}


def invoke(function: str, event: Mapping[str, bool]) -> None:
    # Runs in several threads at once, which boto3's default session doesn't allow.
    functions = boto3.Session().client("lambda", config=CONFIG)
    reply = functions.invoke(FunctionName=f"{NAME}-{function}", Payload=json.dumps(event))
    if "FunctionError" in reply:
        cause = json.load(reply["Payload"]).get("errorMessage")
        raise Unavailable(f"The {function} function failed: {cause}")


def _packaged() -> tuple[str, dict[str, bytes]]:
    """The template as `sam package` would leave it, and the files that it then refers to.

    Layers are left out: workers use the installed package, and would each unzip them again.
    """
    template = yaml_parse(asset("template.yaml").read_text(encoding="utf-8"))
    resources: dict[str, Any] = template["Resources"]
    files = {}
    for name, resource in list(resources.items()):
        properties, key = resource["Properties"], f"deploy/{name}"
        match resource["Type"]:
            case "AWS::Serverless::LayerVersion":
                del resources[name]
            case "AWS::Serverless::Function":
                del properties["Layers"]
                files[key] = _zipped(asset(properties["CodeUri"]))
                properties["CodeUri"] = f"s3://{NAME}/{key}"
            case "AWS::Serverless::StateMachine":
                files[key] = asset(properties["DefinitionUri"]).read_bytes()
                properties["DefinitionUri"] = f"s3://{NAME}/{key}"
    return json.dumps(template), files


def _zipped(folder: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
        for path in filter(Path.is_file, folder.iterdir()):
            archive.write(path, path.name)
    return packed.getvalue()


def _create_stack(template: str, parameters: Mapping[str, str]) -> None:
    stacks = boto3.client("cloudformation", config=CONFIG)
    stacks.create_stack(
        StackName=NAME,
        TemplateBody=template,
        Parameters=[
            {"ParameterKey": name, "ParameterValue": value} for name, value in parameters.items()
        ],
        Capabilities=["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
    )
    while (status := stacks.describe_stacks(StackName=NAME)["Stacks"][0]["StackStatus"]).endswith(
        "_IN_PROGRESS"
    ):
        time.sleep(0.05)
    if status != "CREATE_COMPLETE":
        reasons = [
            f"{event['LogicalResourceId']}: {event.get('ResourceStatusReason')}"
            for event in stacks.describe_stack_events(StackName=NAME)["StackEvents"]
            if event["ResourceStatus"] == "CREATE_FAILED"
        ]
        raise Unavailable(f"The template didn't deploy. {' '.join(reasons)}")
