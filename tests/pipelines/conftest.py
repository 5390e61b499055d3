import pytest

from tests.pipelines.apicurio import Apicurio


@pytest.fixture(scope="package")
def apicurio(can_run_kafka, tmp_path_factory):
    with Apicurio(tmp_path_factory.mktemp("apicurio")) as registry:
        yield registry
