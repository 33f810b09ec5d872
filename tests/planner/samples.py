from hypothesis import strategies as st

from planner.tasks import Parameter, Task


def parameter(name, values):
    return Parameter(name, tuple(values), tuple(range(len(values))))


def task_named(slug, shape=(3, 3), minutes=7, subfunction="planning"):
    parameters = tuple(parameter(f"p{index}", range(size)) for index, size in enumerate(shape))
    return Task(slug, 1, subfunction, minutes, {subfunction: 4}, parameters)


BINGO = Task(
    slug="bingo",
    version=1,
    subfunction="sustained_attention",
    minutes=7,
    suitability={"sustained_attention": 4, "selective_attention": 2, "divided_attention": 1},
    parameters=(
        parameter("size", [4, 5, 6]),
        parameter("seconds", [4, 3.5, 3, 2.5, 2]),
        parameter("order", ["ordered", "shuffled"]),
    ),
)

any_task = st.lists(st.integers(1, 4), max_size=4).map(lambda shape: task_named("any", shape))
