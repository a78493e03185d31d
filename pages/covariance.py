from pages.parts import lesson

lesson.opening("Likelihood Lab", "Learn maximum likelihood by dragging.")
