package domain_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"geak/runtime/domain/routing"
	"geak/runtime/problem"
	"geak/runtime/problem/files"
)

const (
	solomonText = `T104

VEHICLE
NUMBER     CAPACITY
  3         50

CUSTOMER
CUST NO.  XCOORD.   YCOORD.    DEMAND   READY TIME  DUE DATE   SERVICE   TIME

 0 10 10 0 0 500 0
 1 10 40 5 0 30 10
 2 50 40 5 0 50 10
 3 50 10 5 0 40 10
`
	vrptwText = "TYPE : VRPTW\nDIMENSION : 4\nVEHICLES : 3\nCAPACITY : 50\nSERVICE_TIME : 10\nEDGE_WEIGHT_TYPE : EUC_2D\n" +
		"NODE_COORD_SECTION\n1 10 10\n2 10 40\n3 50 40\n4 50 10\nDEMAND_SECTION\n1 0\n2 5\n3 5\n4 5\n" +
		"TIME_WINDOW_SECTION\n1 0 500\n2 0 30\n3 0 50\n4 0 40\nDEPOT_SECTION\n1\n-1\nEOF\n"
	windowsText     = "id,x,y,demand,capacity,ready,due,service\nd,10,10,0,50,0,500,0\na,10,40,5,,0,30,10\nb,50,40,5,,0,50,10\nc,50,10,5,,0,40,10\n"
	flowShopText    = "number of jobs, number of machines, initial seed, upper bound and lower bound :\n3 2 873 25 20\nprocessing times :\n5 4 7\n3 8 8\n"
	flowTableText   = "job,M1,M2\na,5,3\nb,4,8\nc,7,8\n"
	namedMatrixText = ",A,B,C,D\nA,0,10,15,20\nB,10,0,35,25\nC,15,35,0,30\nD,20,25,30,0\n"
	pairsText       = "from,to,distance\nA,B,10\nA,C,15\nA,D,20\nB,C,35\nB,D,25\nC,D,30\n"
	countedText     = "3\n0 0\n3 0\n3 4.5\n"
	linesText       = "0 0 3 0 3 4.5 output 1 2 3 1\n0 0 1 0 1 1 output 1 2 3 1\n"
	stepsText       = "job,machine,duration\na,M1,5\na,M2,6\na,M3,7\nb,M3,8\nb,M1,9\nb,M2,4\n"
	loadsText       = "x,y,demand,capacity\n0,0,0,10\n3,0,4\n3,4,5\n0,4,6\n"
	placesText      = "lat,lon\n59.9,10.7\n60.4,5.3\n63.4,10.4\n"
)

// npyOf is a NumPy file of doubles, with the given header entries.
func npyOf(order, shape string, values ...float64) string {
	header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': %s, 'shape': (%s), }\n", order, shape)
	b := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header...)
	for _, v := range values {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(v))
	}
	return string(b)
}

func array(shape string, values ...float64) string { return npyOf("False", shape, values...) }

func npzOf(namesAndArrays ...string) string {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for i := 0; i < len(namesAndArrays); i += 2 {
		w, _ := archive.Create(namesAndArrays[i] + ".npy") // a buffer takes all
		_, _ = w.Write([]byte(namesAndArrays[i+1]))
	}
	_ = archive.Close()
	return b.String()
}

func TestOneInstanceInManyFormats(t *testing.T) {
	const rows = "0,10,15,20\n10,0,35,25\n15,35,0,30\n20,25,30,0\n"
	triangle, loads := array("3, 2", 0, 0, 3, 0, 3, 4.5), array("1, 3", 4, 5, 6)
	for _, texts := range [][]string{{
		namedMatrixText, rows, pairsText, replace(pairsText, "C,D", "c,d"), "4\n" + rows, "4 4\n" + replace(rows, ",", " "), "4\n0 10 15 20 10 0\n35 25 15 35 0 30\n20 25 30 0\n",
		"A,B,C,D\n" + rows, "0,1,2,3\n" + rows, replace(namedMatrixText, "A", "1", "B", "2", "C", "3", "D", "4"),
		"Distances in km\n\nfrom/to" + replace(namedMatrixText, ",0", ",-"), replace(namedMatrixText, ",0", ";", ",", ";"), replace(namedMatrixText, ",0", ",9999"),
		replace(namedMatrixText, ",0", ",inf"), namedMatrixText[strings.Index(namedMatrixText, "\n"):], replace(namedMatrixText, ",", " "),
		",A,B,C,D\nD,20,25,30,0\nA,0,10,15,20\nC,15,35,0,30\nB,10,0,35,25\n", replace(namedMatrixText, "A", "x", "B", "y"),
		",A,B,C,D\nA,0\nB,10,0\nC,15,35,0\nD,20,25,30,0\n", ",A,B,C,D\nA,0,10,15,20\nB,,0,35,25\nC,,,0,30\nD,,,,0\n",
		"0\n10 0\n15 35 0\n20 25 30 0\n", "4\n0 10 15 20\n0 35 25\n0 30\n0\n", "0,10,15,20\n0,0,35,25\n0,0,0,30\n0,0,0,0\n",
		"DIMENSION: 4\nEDGE_WEIGHT_SECTION\nInf 10 15 20\n10 Inf 35 25\n15 35 Inf 30\n20 25 30 Inf\n",
		array("4, 4", 0, 10, 15, 20, 10, 0, 35, 25, 15, 35, 0, 30, 20, 25, 30, math.Inf(1)),
	}, {
		csvText, countedText, linesText, "3\n1 0 0\n2 3 0\n3 3 4.5\nEOF\n", "3\n0,0\n3,0\n3,4.5\n", "3\nx y\n0 0\n3 0\n3 4.5\n", "3 2\n0.0 0.0\n3.0 0.0\n3.0 4.5\n",
		"0,1\n0.0,0.0\n3.0,0.0\n3.0,4.5\n", ",0,1\n0,0,0\n1,3,0\n2,3,4.5\n", `"","V1","V2"` + "\n1,0,0\n2,3,0\n3,3,4.5\n", "# x y\n0 0\n3 0\n3 4.5\n",
		replace(csvText, "x,y", "X Coordinate (km),posY"), replace(csvText, "x,y", "utm_x_m,utm_y_m"),
		triangle, npyOf("True", "3, 2", 0, 3, 3, 0, 0, 4.5), npzOf("arr_0", triangle), npzOf("locs", triangle, "tours", loads),
	}, {
		placesText, replace(placesText, "lat,lon", "latitude_deg,longitude_deg"), replace(placesText, "lat,lon", "stop_lat,stop_lon"),
		replace(placesText, "lat,lon", "Latitude (°N),gpsLng"), replace(placesText, "lat,lon", "delivery_latitude,delivery_longitude"),
	}, {
		loadsText, replace(loadsText, "demand,capacity", "Weight (kg),Vehicle capacity"), "Capacity: 10\nx,y,qty\n0,0,0\n3,0,4\n3,4,5\n0,4,6\n",
		"x,y,demand,capacity\n0,0,,1\n3,0,0.4,1\n3,4,0.5,1\n0,4,0.6,1\n", "type,x,y,demand,capacity\ndepot,0,0,,10\nshop,3,0,4\nshop,3,4,5\nshop,0,4,6\n",
		"depot,0,0,customer,3,0,3,4,0,4,capacity,10,demand,4,5,6,cost,20,node_flag,1,2,3,1,0,1\n",
		"depots 0 0 points 3 0 3 4 0 4 demands 4 5 6 capacity 10 output 0 1 2 0 3 0\n",
		npzOf("coords", array("4, 2", 0, 0, 3, 0, 3, 4, 0, 4), "demand", array("3,", 0.4, 0.5, 0.6), "capacity", array("", 10)),
		npzOf("depot", array("1, 2", 0, 0), "locs", array("1, 3, 2", 3, 0, 3, 4, 0, 4), "demand", loads, "capacity", array("1,", 10)),
	}, {
		solomonText, vrptwText, windowsText, "3 50\n" + solomonText[strings.Index(solomonText, " 0 10 10"):],
		replace(windowsText, "ready,due,service", "tw_start,tw_end,service_time"), replace(windowsText, "ready,due,service", "READY TIME,DUE DATE,SERVICE TIME"),
		replace(windowsText, "ready,due,service", "earliest_min,latest_min,duration_min"), replace(windowsText, "ready,due,service", "timeWindowStart,timeWindowEnd,serviceDuration"),
		replace(windowsText, "ready,due,service", "opens,closes,dwell"), replace(windowsText, "ready,due", "time window", ",0,500", ",0-500", ",,0,", ",,0-"),
	}, {
		flowShopText, flowTableText, "flow shop\n3 2\n0 5 1 3\n0 4 1 8\n0 7 1 8\n", "machine,J1,J2,J3\ncut,5,4,7\nweld,3,8,8\n", "Job;cut;weld\n1;5;3\n2;4;8\n3;7;8\n",
		"M1,M2\n5,3\n4,8\n7,8\n", "M1,M2,job,note\n5,3,1,ok\n4,8,2\n7,8,3\n", "A flowshop\n3\n2\n5 3\n4 8\n7 8\n", "3 2\n5 4 7\n3 8 8\n",
	}, {
		jobShopText, stepsText, replace(stepsText, "b,M1", "B,m1"), "Job,Step,Machine,Processing time\n1,3,2,7\n1,1,0,5\n1,2,1,6\n2,1,2,8\n2,2,0,9\n2,3,1,4\n",
	}} {
		for _, text := range texts[1:] {
			if file, err := files.Parse("a", text); err != nil || problem.HashOf(file.Instances[0]) != problem.HashOf(parse(t, "a", texts[0])) {
				t.Errorf("this is not read as the same instance (%v):\n%q", err, text)
			}
		}
	}
}

func TestWhatCannotBeHonouredIsRefusedByName(t *testing.T) {
	withColumn := func(heading, cell string) string {
		return "x,y,demand,capacity," + heading + "\n0,0,0,10," + cell + "\n3,0,4,10," + cell + "\n"
	}
	for text, cause := range map[string]string{
		"x,y,capacity\n0,0,5\n1,1\n":                                               "no demands",
		"CAPACITY: 9\n" + tspText:                                                  "no demands",
		"DISTANCE: 9\n" + tspText:                                                  "DISTANCE",
		"SALESMEN: 2\n" + tspText:                                                  "several vehicles",
		"MAX_STOPS: 2\n" + cvrpText:                                                "MAX_STOPS",
		"VEHICLES: 1\n" + cvrpText:                                                 "more than 1 vehicles",
		replace(cvrpText, ": CVRP", ": MDVRP"):                                     "several depots",
		replace(tspText, "EUC_2D", "CEIL_2D", " 3 ", " 0.3 "):                      "so small",
		withColumn("pickup", "1"):                                                  "constraint",
		withColumn("max_duration", "99"):                                           "constraint",
		withColumn("prize", "1"):                                                   "constraint",
		withColumn("volume_capacity", "9"):                                         "only one",
		withColumn("type", "depot"):                                                "second depot",
		withColumn("depot", "north"):                                               "assign stops to depots",
		withColumn("type", "pickup"):                                               "pickup",
		loadsText + "9,9,0\n":                                                      "second depot",
		replace(loadsText, "3,4,5", "3,4,0,10"):                                    "second depot",
		replace(loadsText, "3,4,5", "3,4,5,12"):                                    "one capacity",
		replace(loadsText, "3,4,5", "3,4,-5"):                                      "pickups",
		"x,y,ready,due\n0,0,0,99\n1,1,0,9\n":                                       "--vehicles",
		"lat,lon,ready,due,vehicles\n0,0,0,99,1\n1,1,0,9\n":                        "--matrix",
		"id,demand,capacity\na,0,9\nb,1\n":                                         "--matrix",
		replace(windowsText, "0,30,10", "0,20,10"):                                 "time window closes at 20",
		replace(windowsText, "due,service", "due_h,service_min"):                   "another unit",
		"pickup_lat,pickup_lon,dropoff_lat,dropoff_lon\n1,2,3,4\n":                 "only one",
		"weight,value\n3,20\n5,31\n":                                               "none of the columns",
		"weight,value\n\n3,20\n\n5,31\n":                                           "none of the columns",
		"3 50\n10 20\n20 30\n30 45\n":                                              "knapsack",
		"4\n0 0\n3 0\n3 4\n":                                                       "count of 4 points",
		"5,1,2,3\n1,7,4,5\n2,4,8,6\n3,5,6,9\n":                                     "not a distance matrix",
		"0,1,2,3\n1,0,4,5\n2,4,0,6\n":                                              "not a distance matrix",
		replace(namedMatrixText, "35,25", ",25"):                                   "is missing",
		replace(namedMatrixText, "35,25", "inf,25"):                                "large number",
		replace(pairsText, "B,D,25\n", ""):                                         "every two nodes",
		"2 200 1\n0 4 5 0 0 99 0 0 0\n1 4 6 1 0 9 9 0 2\n2 1 1 -1 0 9 9 1 0\n":     "pickup and delivery",
		"2 4 2 2\n0 80\n0 80\n1 37 52 0 7 1 2 1 2\n":                               "several depots",
		"2 2\n2 2 1 5 2 7 1 2 4\n2 1 1 6 2 1 3 2 8\n":                              "flexible",
		"job,step,machine,time\n1,1,1,5\n1,1,2,6\n":                                "flexible",
		"job,M2,M1\n1,1,5\n":                                                       "order of the machines",
		"job;M1;M2\n1;1.000;5\n":                                                   "thousands",
		"x;y\n1.500;20\n35;25\n":                                                   "thousands",
		"#REF!,10,15,20\n10,0,35,25\n15,35,0,30\n20,25,30,0\n":                     "not a distance matrix",
		replace(namedMatrixText, "0,10,15", "0,#N/A,15"):                           `"#N/A" is not a number`,
		namedMatrixText + "Total,45,70,80,75\n":                                    "total",
		"id,x,y,demand,capacity\nD1,0,0,0,9\nc1,0,3,6,9\nD2,9,0,0,9\nc2,9,3,6,9\n": "second depot",
		"An open shop\n" + jobShopText:                                             "open shop",
		"4 2\n0 1 1 1\n1 1 0 1\n0 2 1 2\n1 1":                                      "cut short",
		"job,machine,time,due\n1,1,5,9\n":                                          "constraint",
		"job,M1,M2,due_date\n1,1,5,9\n":                                            "constraint",
		"3 3\n5 6 7\n8 9 4\n7 7 7\n":                                               "a job or a machine",
		flowShopText + "due dates :\n9 9 9\n":                                      "only processing times",
		flowShopText[:len(flowShopText)-3]:                                         "5 numbers follow",
		linesText + "0 0 1 0 1":                                                    "cannot be 5 numbers",
		linesText + "0 0 1 0":                                                      "cut short",
		"0 0 1 0 1 1 prizes 1 2 3 output 1 2 1\n":                                  "prizes",
		npzOf("locs", array("1, 2", 0, 0), "prize", array("1,", 1)):                "prize",
		array("2, 4", 1, 2, 3, 4, 5, 6, 7, 8):                                      "neither points",
		array("2, 3", 0, 0.5, 0.5, 3, 0.1, 0.2):                                    "--capacity",
		array("2, 2", 0, 0, math.NaN(), 1):                                         "NaN",
		array("99999999999, 2", 0, 0):                                              "cut short",
		array("1, 2", 0, 0)[:20]:                                                   "cut short",
		replace(array("1, 2", 0, 0), "<f8", "|O8"):                                 "dtype",
		"\x80\x04\x95":                                                             "pickle",
		"PK\x03\x04....[Content_Types].xml":                                        "as CSV",
	} {
		if _, err := files.Parse("a", text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q, for:\n%q", err, cause, text)
		}
	}
}

func TestOptionsCompleteAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"named.csv": namedMatrixText, "pairs.csv": pairsText, "bare.txt": "0 25 30 20\n25 0 35 10\n30 35 0 15\n20 10 15 0\n"} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	const stops = "name,load,opens,closes,service\nD,0,08:00,12:00\nb,3,8:30,9:00,5\nC,3,,09:00,5\nA,3,08:00,10:00,5\n"
	for _, matrix := range []string{"named.csv", "pairs.csv", "bare.txt"} {
		file, err := files.Options{Matrix: matrix, Capacity: 6, Vehicles: 2}.Parse("stops.csv", stops)
		if err != nil {
			t.Fatal(err)
		}
		v := file.Instances[0].(*routing.VRPTW)
		if cost, err := v.Cost(problem.Solution{Rows: [][]int{{1, 3}, {2}}}); cost != 115 || v.Vehicles != 2 || v.Ready[1] != 510 {
			t.Errorf("%s: got %v, %v", matrix, cost, err)
		}
	}
	for text, cause := range map[string]string{replace(stops, "C,3", "E,3"): `"E" is not among`, csvText: "3 stops", tspText: "table of stops", matrixText: "table of stops"} {
		if _, err := (files.Options{Matrix: "named.csv", Vehicles: 1}).Parse("a", text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	const inOrder = "3 3\n0 1 1 2 2 3\n0 4 1 5 2 6\n0 7 1 8 2 9\n"
	for _, c := range []struct{ asked, text, kind string }{{"", inOrder, "flowshop"}, {"jssp", inOrder, "jssp"}, {"flowshop", "5,3\n4,8\n", "flowshop"}} {
		if file, err := (files.Options{Kinds: strings.Fields(c.asked)}).Parse("a", c.text); err != nil || file.Instances[0].Kind() != c.kind {
			t.Errorf("%+v: got %+v, %v", c, file, err)
		}
	}
}
