# The four worked examples as one would write them in Shiny, with base graphics.
library(shiny)

knots <- 61
curve_points <- 241

curve_view <- function(loglik, x, at, best) function() {
  plot(x, loglik(x) - loglik(best), type = "l", ylim = c(-10, 1))
  points(c(best, at), c(0, loglik(at) - loglik(best)))
}

surface_views <- function(loglik, x, y, at, best) {
  top <- loglik(best[1], best[2])
  slice <- function(along, heights) function() plot(along, heights - top, type = "l", ylim = c(-80, 1))
  list(
    function() {
      heights <- outer(x, y, loglik) - top
      image(x, y, heights)
      contour(x, y, heights, add = TRUE)
      points(rbind(best, at))
    },
    slice(x, loglik(x, at[2])),
    slice(y, loglik(at[1], y))
  )
}

lessons <- list(
  bus = function(first, second) {
    times <- runif(8, 12, 32)
    at <- c(20 * first, 24 + 20 * second)
    loglik <- function(a, b) ifelse(a <= min(times) & b >= max(times), -8 * log(b - a), NA)
    data <- function() {
      plot(times, 0 * times, xlim = c(0, 44), ylim = c(0, 0.1))
      rect(at[1], 0, at[2], 1 / diff(at))
    }
    c(data, surface_views(loglik, seq(0, 20, length = knots), seq(24, 44, length = knots), at, range(times)))
  },
  threshold = function(first, second) {
    m <- min(max(sum(rnorm(20, 0.5) < 0), 1), 19)
    at <- 3 * first - 1
    in_theta <- function(theta) m * log(theta) + (20 - m) * log(1 - theta)
    data <- function() {
      x <- seq(-4, 4, length = 121)
      plot(x, dnorm(x, at), type = "l")
      polygon(c(x[x <= 0], 0), c(dnorm(x[x <= 0], at), 0), col = "orange")
    }
    c(
      data,
      curve_view(function(mu) in_theta(pnorm(-mu)), seq(-1, 2, length = curve_points), at, -qnorm(m / 20)),
      curve_view(in_theta, seq(0.02, 0.8, length = curve_points), pnorm(-at), m / 20)
    )
  },
  censored = function(first, second) {
    times <- sort(rexp(10, 1 / 3))
    k <- min(max(sum(times <= 3), 1), 9)
    at <- 0.5 + 11.5 * first
    means <- seq(0.5, 12, length = curve_points)
    loglik <- function(mean) k * log(1 - exp(-3 / mean)) - (10 - k) * 3 / mean
    data <- function() {
      plot(times, seq(0.95, 0.05, length = 10))
      curve(exp(-x / at), n = 81, add = TRUE)
    }
    levels <- function() {
      curve_view(loglik, means, at, -3 / log(1 - k / 10))()
      rivals <- list(-k * log(means) - sum(pmin(times, 3)) / means, -10 * log(means) - sum(times) / means)
      for (y in rivals) lines(means, y - max(y), lty = 2)
    }
    c(data, levels)
  },
  covariance = function(first, second) {
    rows <- matrix(rnorm(400), 200) %*% chol(matrix(c(2, 1, 1, 2), 2))
    s <- cov(rows) * 199 / 200
    at <- c(0.5 + 4 * first, second - 0.5)
    loglik <- function(s11, s12) {
      det <- ifelse(s11 * s[4] > s12^2, s11 * s[4] - s12^2, NA)
      -100 * (2 * log(2 * pi) + log(det) + (s[1] * s[4] - 2 * s[2] * s12 + s[4] * s11) / det)
    }
    data <- function() {
      angle <- seq(0, 2 * pi, length = 65)
      plot(rows)
      lines(2.45 * cbind(cos(angle), sin(angle)) %*% chol(matrix(c(at, at[2], s[4]), 2)))
    }
    c(data, surface_views(loglik, seq(-0.4, 4, length = knots), seq(-1, 3, length = knots), at, s[1:2]))
  }
)
view_counts <- c(bus = 4, threshold = 3, censored = 2, covariance = 4)

ui <- function(request) {
  lesson <- parseQueryString(request$QUERY_STRING)$lesson
  count <- if (is.null(lesson)) 0 else view_counts[[lesson]]
  fluidPage(
    titlePanel(lesson),
    actionButton("simulate", "Simulate"),
    sliderInput("first", "First parameter", 0, 1, 0.5),
    sliderInput("second", "Second parameter", 0, 1, 0.5),
    fluidRow(lapply(seq_len(count), function(i) column(12 / count, plotOutput(paste0("view", i), height = 320))))
  )
}

server <- function(input, output, session) {
  lesson <- isolate(parseQueryString(session$clientData$url_search)$lesson)
  views <- reactive({
    set.seed(input$simulate)
    lessons[[lesson]](input$first, input$second)
  })
  lapply(seq_len(view_counts[[lesson]]), function(i) {
    output[[paste0("view", i)]] <- renderPlot({
      views()[[i]]()
      title(paste("Sample", input$simulate))
    })
  })
}

shinyApp(ui, server)
