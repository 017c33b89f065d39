from judgefarm.farm.placement import NOWHERE, place
from judgefarm.farm.protocol import FarmStatus, WorkerStatus


def worker(architecture, image, slots):
    environment = NOWHERE.model_copy(update={"architecture": architecture, "image": image})
    return WorkerStatus(
        name="w",
        slots=slots,
        attempts=(),
        environment=environment,
        dependencies=image,
        problem=None,
    )


def place_on(needs, workers):
    status = {"release": "", "redis": "", "starting": False, "problem": None, "batches": ()}
    return place(needs, FarmStatus(workers=workers, **status))


def test_a_batch_takes_one_environment_the_one_with_most_slots():
    workers = [worker("amd64", "a", 3), worker("arm64", "a", 2), worker("arm64", "a", 2)]
    placement = place_on({"app": "a"}, workers)
    assert (placement.environment.architecture, placement.slots) == ("arm64", 4)


def test_serving_every_app_counts_for_more_than_slots():
    workers = [worker("amd64", "a", 9), worker("arm64", "a", 1), worker("arm64", "b", 1)]
    placement = place_on({"one": "a", "two": "b", "three": "c"}, workers)
    assert placement.environment.architecture == "arm64"
    assert placement.images == {"one": "a", "two": "b"}


def test_a_worker_outside_any_image_serves_every_app():
    placement = place_on({"one": "a", "two": "b"}, [worker("amd64", None, 2)])
    assert (placement.images, placement.slots) == ({"one": None, "two": None}, 2)
