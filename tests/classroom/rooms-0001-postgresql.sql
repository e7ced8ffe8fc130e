-- The room of rooms-0001.sql, in the first release's tables on PostgreSQL. Never edit this.
CREATE TABLE classroom_rooms (
	code VARCHAR(16) NOT NULL,
	secret_hash VARCHAR(64) NOT NULL,
	length INTEGER NOT NULL,
	everyone_fakes BOOLEAN NOT NULL,
	simulated BOOLEAN NOT NULL,
	stage VARCHAR(16) NOT NULL,
	opened_at BIGINT NOT NULL,
	PRIMARY KEY (code)
);
CREATE TABLE classroom_entries (
	id SERIAL NOT NULL,
	room VARCHAR(16) NOT NULL,
	token_hash VARCHAR(64) NOT NULL,
	nickname TEXT NOT NULL,
	task VARCHAR(16) NOT NULL,
	coin VARCHAR(16),
	flips TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(room) REFERENCES classroom_rooms (code) ON DELETE CASCADE,
	CONSTRAINT one_entry_a_student UNIQUE (room, token_hash)
);
CREATE TABLE classroom_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT classroom_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "classroom_rooms" VALUES('BCDFGH','d90a12ba8e976a95c72d00f84e2ea414d229f1523c107b24ea69c1fb990f5e96',20,false,false,'CLOSED',1798865997);
INSERT INTO "classroom_entries" VALUES(1,'BCDFGH','2afe03cc528ff94786518e550e80b2284d34fe0bcb3976ae3237765594d2ad8e','Student 1','FAKE',NULL,'HTHTTHHTHTHHTTHTHTTH');
INSERT INTO "classroom_entries" VALUES(2,'BCDFGH','134df874ec1736fa8515c62caea58ec76cae6d1ff8f5f4314f6cd0d3ebcc0ff2','Student 2','TOSS','TAILS_UP','TTTHHTHHHHTTHTTTTHHT');
INSERT INTO "classroom_entries" VALUES(3,'BCDFGH','941a5bcc647bb2cf79edf1f4161aef528ed48dd6fa994dfef7a72e32e24fb096','Student 3','TOSS','ON_SCREEN','TTHTTTTHHHHH');
INSERT INTO "classroom_version" VALUES('0001');
SELECT setval('classroom_entries_id_seq', 3);
