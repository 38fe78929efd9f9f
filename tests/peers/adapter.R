# R over the protocol. The argument is an expression in X, y and X_test that gives probabilities:
#   refclf check logistic --cmd "Rscript adapter.R 'plogis(predict(glm(y ~ ., binomial, X), X_test))'"

# Rows as z-scores, by the means and deviations of the training rows.
z <- function(rows) as.data.frame(scale(rows, colMeans(X), sapply(X, sd)))

call <- str2lang(commandArgs(TRUE))
for (line in readLines("stdin")) {
  request <- jsonlite::fromJSON(line)
  X <- as.data.frame(request$X)
  y <- factor(request$y)
  X_test <- as.data.frame(request$X_test)
  reply <- tryCatch(list(proba = eval(call)), error = function(e) list(refused = conditionMessage(e)))
  json <- jsonlite::toJSON(c(id = request$id, reply), digits = I(17), auto_unbox = TRUE)
  cat(json, "\n")
}
