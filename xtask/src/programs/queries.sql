CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT UNIQUE COLLATE NOCASE, region INT, profile TEXT);
CREATE TABLE purchase(id INTEGER PRIMARY KEY, customer REFERENCES customer, amount REAL, day TEXT, note BLOB);
CREATE TABLE audit(customer INT PRIMARY KEY, changes INT) WITHOUT ROWID;
CREATE TRIGGER audited AFTER UPDATE ON purchase BEGIN
  INSERT INTO audit VALUES (new.customer, 1) ON CONFLICT DO UPDATE SET changes = changes + 1;
END;

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500)
INSERT INTO customer
SELECT i, printf('Name %04x', i * 7919 % 65536), i % 7, json_object('age', 18 + i % 60, 'tags', json_array(i % 3, 'x'))
FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
INSERT INTO purchase
SELECT i, 1 + i * 31 % 500, i * 37 % 1000 / 8.0, date('2020-01-01', i % 900 || ' days'), zeroblob(i % 50 * (i % 97))
FROM n;
CREATE INDEX by_customer ON purchase(customer, day DESC);
ANALYZE;

SELECT region, count(*), sum(amount), avg(amount), min(day), max(length(note))
FROM purchase JOIN customer ON customer.id = customer GROUP BY region ORDER BY 3 DESC;
SELECT id, rank() OVER (ORDER BY amount), sum(amount) OVER (ORDER BY id ROWS 3 PRECEDING)
FROM purchase WHERE customer = 42 ORDER BY id;
SELECT strftime('%Y-%m', day), group_concat(DISTINCT customer % 5) FROM purchase GROUP BY 1 HAVING count(*) > 600;
SELECT name, profile ->> 'age', profile -> '$.tags' FROM customer WHERE name LIKE 'name a%' AND name GLOB '*[0-3]';
SELECT customer FROM purchase WHERE amount > 124 EXCEPT SELECT id FROM customer WHERE region IN (1, 3, 5);

BEGIN;
UPDATE purchase SET amount = amount * 1.1 WHERE id % 13 = 0;
SAVEPOINT undone;
DELETE FROM purchase WHERE customer < 250;
ROLLBACK TO undone;
DELETE FROM purchase WHERE id % 3 = 0;
COMMIT;
VACUUM;
SELECT count(*), total(amount), (SELECT sum(changes) FROM audit) FROM purchase;
SELECT c.id, changes FROM customer c LEFT JOIN audit ON customer = c.id WHERE c.id % 40 = 0;

SELECT 9223372036854775807 + 1, -7 / 2, -7 % 3, 1 << 63, -1 >> 70, 1e308 * 10, cast('12.5e1x' AS REAL), 5 / 0;
SELECT hex('é'), unicode('€'), substr('häßlich', -4, 3), quote(x'00ff'), round(2.675, 2), printf('%,d %.20g', 1e9, 0.1);
PRAGMA integrity_check;
