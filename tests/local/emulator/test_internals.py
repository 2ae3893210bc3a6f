from ministack.core import lambda_runtime

from stepwell.local.emulator.internals import retire_workers


def lease(function):
    config = {"FunctionArn": f"arn:aws:lambda:us-east-1:000000000000:function:{function}"}
    return lambda_runtime.acquire_worker(function, config, b"")[0]


def test_only_the_named_function_loses_its_worker_and_only_once_that_is_idle():
    seldom, often = lease("seldom"), lease("often")
    retire_workers("seldom", idle_seconds=-1)
    for worker in (seldom, often):
        lambda_runtime.release_worker(worker)
    retire_workers("seldom", idle_seconds=60)
    assert lease("seldom") is seldom

    lambda_runtime.release_worker(seldom)
    retire_workers("seldom", idle_seconds=-1)
    assert lease("seldom") is not seldom
    assert lease("often") is often
