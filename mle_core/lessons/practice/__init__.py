from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    "practice",
    "Practice",
    "Marked problems on every lesson, with hints.",
    (),
    "code=set{}",
)
