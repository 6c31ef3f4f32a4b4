-- scan.star, with indices from 1.
function scan(d, tour)
  local n = #tour
  local best = 0.0
  for i = 1, n - 1 do
    local a, b = tour[i], tour[i + 1]
    for j = i + 2, n do
      local c, e = tour[j], tour[j % n + 1]
      local delta = d[a][c] + d[b][e] - d[a][b] - d[c][e]
      if delta < best then
        best = delta
      end
    end
  end
  return best
end
