# The published procedure with glmnet: Rscript elastic_net.R DATA ROWS
# DATA is float32, row by row: label, fold, columns. Prints the storage used, CPU seconds, alpha, lambda,
# the intercept and the coefficients.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
numbers <- readBin(arguments[1], "double", file.size(arguments[1]) / 4, size = 4)
data <- matrix(numbers, as.integer(arguments[2]), byrow = TRUE)
y <- data[, 1]
weights <- ifelse(y == 1, 0.5 / mean(y), 0.5 / mean(1 - y))
cpu_seconds <- function(work) sum(system.time(work)[1:2])

# The whole grid is timed in whichever storage is faster on one path.
storages <- list(dense = data[, -(1:2)], sparse = as(data[, -(1:2)], "CsparseMatrix"))
one_path <- function(x) cpu_seconds(glmnet(x, y, "binomial", weights, alpha = 0.5))
storage <- names(which.min(apply(replicate(2, sapply(storages, one_path)), 1, min)))

alphas <- 0:20 / 20
seconds <- cpu_seconds(fits <- lapply(alphas, function(alpha) {
  cv.glmnet(storages[[storage]], y, weights, foldid = data[, 2], family = "binomial", alpha = alpha)
}))
winner <- which.min(sapply(fits, function(fit) fit$cvm[fit$index["1se", ]]))
fit <- fits[[winner]]
cat(storage, format(c(seconds, alphas[winner], fit$lambda.1se, as.vector(coef(fit))), digits = 15))
