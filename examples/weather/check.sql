-- The rows of the weather report's three tables, by SQLite's window functions. check.cmake imports the table "csv".

CREATE VIEW readings AS
SELECT location AS city, date, CAST(julianday(date) AS INTEGER) AS day,
       CAST(NULLIF(precipitation, '') AS REAL) AS rain, CAST(NULLIF(temp_max, '') AS REAL) AS high
FROM csv;

SELECT city, place, date, iif(high IS NULL, NULL, printf('%.1f', high))
FROM (SELECT *, rank() OVER (PARTITION BY city ORDER BY high DESC NULLS LAST) AS place FROM readings)
WHERE place <= 3
ORDER BY city, place, date;

SELECT city, date,
       iif(high IS NULL, NULL, printf('%.1f', high)),
       iif(change IS NULL, NULL, printf('%.1f', change)),
       iif(average IS NULL, NULL, printf('%.1f', average)),
       iif(rain IS NULL, NULL, printf('%.1f', rain)),
       iif(rain_so_far IS NULL, NULL, printf('%.1f', rain_so_far))
FROM (SELECT *,
             iif(lag(day) OVER by_day = day - 1, high - lag(high) OVER by_day, NULL) AS change,
             avg(high) OVER (by_day RANGE 6 PRECEDING) AS average,
             sum(rain) OVER (PARTITION BY city, strftime('%Y', date) ORDER BY day) AS rain_so_far,
             row_number() OVER (PARTITION BY city ORDER BY day DESC) AS age
      FROM readings
      WINDOW by_day AS (PARTITION BY city ORDER BY day))
WHERE age <= 7
ORDER BY city, age;

WITH dry AS (
    SELECT *, lag(day) OVER (PARTITION BY city ORDER BY day) IS NOT day - 1 AS starts FROM readings WHERE rain = 0
), numbered AS (
    SELECT *, sum(starts) OVER (PARTITION BY city ORDER BY day) AS spell FROM dry
), spells AS (
    SELECT city, count(*) AS days, min(date) AS first_day, max(date) AS last_day,
           row_number() OVER (PARTITION BY city ORDER BY count(*) DESC, min(date)) AS place
    FROM numbered
    GROUP BY city, spell
)
SELECT city, coalesce(days, 0), first_day, last_day
FROM (SELECT DISTINCT city FROM readings) LEFT JOIN (SELECT * FROM spells WHERE place = 1) USING (city)
ORDER BY city;
